from io import BytesIO

import pytest

from milcore import read_bags


@pytest.fixture
def read():
    """read_bags for text or bytes."""

    def read_content(content, **options):
        return read_bags(BytesIO(content.encode() if isinstance(content, str) else content), **options)

    return read_content
