"""Errors whose text is one clear line for the person who has to act on it."""


class MojimateError(Exception):
    """Something that the operator or the user can put right."""


class ModelError(MojimateError):
    """A model folder is missing, damaged or from a newer release."""


class UnknownClassifierError(MojimateError):
    """A name is neither a registered classifier nor a model folder."""
