"""A row for each event, with the columns of `Trace.to_arrow()`."""

import pyarrow as pa
import pyarrow.csv

from treeviz.exporting.request import Output, Request
from treeviz.reporting.escaping import spreadsheet_text
from treeviz_traces.views import to_arrow

_ROWS_AT_ONCE = 2**18


def write(request: Request, output: Output) -> None:
    trace = request.extract()
    done = 0
    with output.draft().open("wb") as file:
        for search in trace.searches or [trace.search()]:
            for start in range(0, max(search.steps, 1), _ROWS_AT_ONCE):
                table = to_arrow(search, start, start + _ROWS_AT_ONCE)
                harmless = pa.table([_as_text(column.combine_chunks()) for column in table.columns], table.column_names)
                pyarrow.csv.write_csv(harmless, file, pyarrow.csv.WriteOptions(include_header=file.tell() == 0))
                done += len(table)
                request.progress(done, trace.steps)


def _as_text(column: pa.Array) -> pa.Array:
    if isinstance(column, pa.DictionaryArray) and len(column.dictionary) > len(column):
        column = column.dictionary_decode()  # a short search uses few of its trace's names
    if column.type == pa.string():
        column = column.dictionary_encode()
    if not isinstance(column, pa.DictionaryArray):
        return column
    return pa.array(map(spreadsheet_text, column.dictionary.to_pylist()), pa.string()).take(column.indices)
