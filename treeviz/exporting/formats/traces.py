"""The forms that treeviz reads again: its own file, JSON Lines and the text log."""

from treeviz.exporting.request import Output, Request
from treeviz_traces.errors import WriteError
from treeviz_traces.jsonl_export import write_jsonl
from treeviz_traces.text_export import write_text_log


def write_tvz(request: Request, output: Output) -> None:
    draft = output.draft()
    try:
        request.selector.extract(request.trace, draft).close()
    except WriteError as error:
        raise WriteError(str(error).replace(str(draft), str(output.path))) from None


def write_json_lines(request: Request, output: Output) -> None:
    with output.draft().open("w", encoding="utf-8") as file:
        write_jsonl(request.extract(), file)


def write_log(request: Request, output: Output) -> None:
    with output.draft().open("w", encoding="utf-8") as file:
        write_text_log(request.extract(), file)
