from collections.abc import Iterator
from contextlib import contextmanager

from roadstar.core.errors import InvalidRequestError
from roadstar.files.layer import WhichLayerError
from roadstar_cli.batch.errors import BatchError


@contextmanager
def reading_a_file(advice_on_layers: str = "Save one of them by itself.") -> Iterator[None]:
    """Whatever goes wrong is a BatchError, which follows the name of the file."""
    try:
        yield
    except OSError as error:
        raise BatchError(f"it cannot be read: {error.strerror or error}.") from error
    except UnicodeError as error:
        message = 'it is compressed, or not text in one encoding. In a spreadsheet, save as "CSV UTF-8".'
        raise BatchError(message) from error
    except InvalidRequestError as error:
        raise BatchError(f"{error} {advice_on_layers}" if isinstance(error, WhichLayerError) else str(error)) from error
