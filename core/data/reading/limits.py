"""How much of a file whyrec will read. docs/data.md states each limit."""

MEGABYTE = 2**20

UPLOAD_BYTES = 1024 * MEGABYTE
# A packed file may unpack to this size, or to PACKING_RATIO times its own if that is more.
UNPACKED_BYTES = 512 * MEGABYTE
PACKING_RATIO = 100
# A JSON array is parsed whole; every other format streams.
JSON_DOCUMENT_BYTES = 256 * MEGABYTE
LINE_BYTES = 16 * MEGABYTE
FIELD_CHARACTERS = 1_000_000
NESTING = 100
COLUMNS = 2000
# Only the most common keys of nested objects become columns.
NESTED_KEYS = 200
FILES = 20_000
