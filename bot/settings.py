"""Everything an operator can set, read from the environment or ``.env``. Imports no Telegram."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from ..classifiers import MojimateError, Suggester, Versions

ENV_PREFIX = "MOJIMATE_"
DATABASE_FILE = "mojimate.db"
MAX_SUPPORT_LINE = 1000
# Whoever types in `mojimate chat`. Telegram's ids have at most 52 bits, so nobody there has it.
TERMINAL_PERSON = 2**53 - 1


def _address(address: str, schemes: tuple[str, ...] = ("https", "http")) -> str:
    try:
        parts = urlsplit(address)
        usable = parts.scheme in schemes and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ValueError(f"give an address that starts with {starts}")
    return address


def usable_proxy(address: str) -> str:
    """Desktops write socks:// and curl socks5h:// for what is here socks5://."""
    address = re.sub("^socks(5h?)?://", "socks5://", address, flags=re.IGNORECASE)
    _address(address, ("http", "https", "socks5"))
    if address.startswith("socks") and not urlsplit(address).port:
        return f"{address.rstrip('/:')}:1080"
    return address


def _secret_proxy(value: SecretStr) -> SecretStr:
    return value and SecretStr(usable_proxy(value.get_secret_value()))


def _split_ids(value: object) -> object:
    if not isinstance(value, str):
        return value
    ids = value.replace("，", ",").replace(",", " ").split()
    if not all(part.isdecimal() for part in ids):
        raise ValueError("give numeric ids such as 111,222 (the bot tells yours on /id)")
    return ids


def _telegram_secret(value: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[\w-]{0,256}", value.get_secret_value(), re.ASCII):
        raise ValueError("use up to 256 letters, digits, _ and -")
    return value


Port = Annotated[int, Field(ge=1, le=65535)]
Address = Annotated[str, AfterValidator(lambda value: value and _address(value))]
Server = Annotated[str, AfterValidator(lambda value: _address(value).rstrip("/"))]
LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]
Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


class SettingsError(MojimateError):
    """A setting is missing or cannot be used."""


class Settings(BaseSettings):
    """See ``.env.example`` for what each one means."""

    model_config = SettingsConfigDict(
        env_prefix=ENV_PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
        populate_by_name=True,
    )

    token: SecretStr | None = Field(default=None, validation_alias="TELEGRAM_BOT_TOKEN")
    api_url: Server = Field(default="https://api.telegram.org", validation_alias="TELEGRAM_API_URL")
    proxy: Annotated[SecretStr, AfterValidator(_secret_proxy)] | None = None
    admin_ids: Annotated[frozenset[int], NoDecode, BeforeValidator(_split_ids)] = frozenset()
    data_dir: Folder = Field(default_factory=lambda: user_data_path("mojimate", appauthor=False))
    database_url: SecretStr | None = None
    rate_limit: bool = True
    classifier: str = "emoji"
    sentiment: str = "sentiment"
    max_emoji_version: float = Field(default=14.0, ge=1, allow_inf_nan=False)
    support_line: str | None = Field(default=None, max_length=MAX_SUPPORT_LINE)
    webhook_url: Address | None = None
    webhook_secret: Annotated[SecretStr, AfterValidator(_telegram_secret)] | None = None
    webhook_host: str = "127.0.0.1"
    webhook_port: Port = 8443
    health_host: str = "127.0.0.1"
    health_port: Port | None = None
    log_level: LogLevel = "info"

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        """Read the settings; a bad one is named in one line, without its value."""
        try:
            return cls(**overrides)
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0]).upper()
            variable = name if name.startswith("TELEGRAM_") else ENV_PREFIX + name
            reason = problem["msg"].removeprefix("Value error, ")
            raise SettingsError(f"{variable} is not usable: {reason}.") from None
        except UnicodeDecodeError:
            raise SettingsError(".env is not UTF-8 text: save it as UTF-8.") from None

    @property
    def versions(self) -> Versions:
        return Versions(self.data_dir / "models")

    @property
    def database(self) -> str | Path:
        """The configured database URL, else a SQLite file in the data folder."""
        if self.database_url:
            return self.database_url.get_secret_value()
        return self.data_dir / DATABASE_FILE

    def load_suggester(self) -> Suggester:
        """The configured classifiers, under whatever ``/retrain`` has learned."""
        return Suggester.load(
            classifier=self.classifier,
            sentiment=self.sentiment,
            versions=self.versions,
            max_emoji_version=self.max_emoji_version,
        )

    def is_admin(self, person: int | None) -> bool:
        return person == TERMINAL_PERSON or person in self.admin_ids

    def make_data_dir(self) -> Path:
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SettingsError(
                f"MOJIMATE_DATA_DIR is not usable: {self.data_dir}: {error.strerror}."
            ) from None
        return self.data_dir

    def require_token(self) -> str:
        """Checked only when needed, so that a wrong token does not stop the other commands."""
        if self.token is None:
            raise SettingsError(
                "TELEGRAM_BOT_TOKEN is not set: send /newbot to @BotFather on Telegram and put "
                "the token in .env, or try the bot here with `mojimate chat`."
            )
        token = self.token.get_secret_value().strip()
        if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
            raise SettingsError(
                "TELEGRAM_BOT_TOKEN is not a bot token: @BotFather's look like 123456:ABC-def."
            )
        return token

    @model_validator(mode="before")
    @classmethod
    def _unquote(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Docker's --env-file passes on the quotes that every other reader of .env takes off."""
        bare = {name: _unquoted(value) for name, value in values.items()}
        return {name: value for name, value in bare.items() if value != "" or value == values[name]}


def _unquoted(value: object) -> object:
    quoted = isinstance(value, str) and re.fullmatch(r"""(["'])(.*)\1""", value, re.DOTALL)
    return quoted[2] if quoted else value
