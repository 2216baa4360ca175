"""Text as Telegram counts it, in UTF-16 units."""


def utf16(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def utf16_length(text: str) -> int:
    return len(utf16(text)) // 2


def storable(text: str) -> str:
    """Half a surrogate pair cannot be encoded, and PostgreSQL takes no NUL."""
    return utf16(text).decode("utf-16-le", "replace").replace("\0", "")


def clip(text: str, limit: int) -> str:
    if utf16_length(text) <= limit:
        return text
    return utf16(text)[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"
