from termlens.tables.choices import Choices
from termlens.tables.reading import read_upload, uploaded


def read_bytes(name, data, **choices):
    return read_upload(uploaded(name, data).read_with(Choices(**choices)))
