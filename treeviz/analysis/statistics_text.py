"""Statistics in sentences, tables and charts."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING

from treeviz.reporting.report import Chart, Column, Series, Table
from treeviz.reporting.wording import bounded, counted, duration, number
from treeviz_traces.errors import shorten
from treeviz_traces.moves import format_moves

if TYPE_CHECKING:
    from treeviz.analysis.statistics import Statistics

_MOST_ROWS = 40
_RANKS = ("1st", "2nd", "3rd", "4th", "5th")
_PERCENT = "{:.1f}%".format


def headline(report: Statistics) -> str:
    if not report.scopes:
        return f"{report.trace.name} holds no search."
    path = report.scopes[-1].path
    where = f" in {report.searches:,} searches" if report.searches > 1 else ""
    where += f" under [{shorten(format_moves(path))}]" if path else ""
    work = f"{counted(report.leaves, 'leaf', 'leaves')}, {counted(report.pruned, 'move')} skipped"
    if report.simulations:
        work = f"{counted(report.simulations, 'simulation')}{'' if report.is_whole else ' in the whole search'}"
    subject = "The last search" if report.searches > 1 else "It"
    if report.move is not None:
        answer = f"{subject} plays {report.move}" + (
            "." if report.value is None else f", with value {number(report.value)}."
        )
    else:
        answer = (
            f"{subject} has no answer." if report.value is None else f"{subject} has the value {number(report.value)}."
        )
    return f"{counted(report.nodes, 'node')}{where}: {work}. {answer}"


def tables(report: Statistics) -> list[Table]:
    builders = (ply_table, pass_table, visits_table, cutoff_table, late_cutoff_table, endings_table, search_table)
    return [table for table in (build(report) for build in builders) if table.rows]


def charts(report: Statistics) -> list[Chart]:
    found = [ply_chart({"nodes": report})]
    if report.cutoff_ranks:
        rows = cutoff_table(report).rows
        series = Series("cutoffs", [str(row[0]) for row in rows], [share for _, _, share in _rank_shares(report)])
        found.append(Chart("Which move caused the cutoff", "Move, in the order tried", "Cutoffs, %", [series], "bar"))
    if len(report.by_pass) > 1:
        series = Series("nodes", range(1, len(report.by_pass) + 1), [found.nodes for found in report.by_pass])
        found.append(Chart("Nodes by pass", "Pass", "Nodes", [series], log_y=True))
    if report.visit_shares is not None and report.visit_shares.moves:
        found.append(report.visit_shares.chart())
    if report.searches > 1:
        searches = [scope.search for scope in report.scopes]
        series = Series("nodes", [search.index for search in searches], [search.totals.nodes for search in searches])
        found.append(Chart("Nodes by search", "Search", "Nodes", [series]))
    return found


def notes(report: Statistics) -> list[str]:
    return [note for note in (branching_note(report), _time_note(report)) if note] + caveats(report)


def caveats(report: Statistics) -> list[str]:
    found = []
    if not report.complete:
        found.append("The trace is incomplete: these counts end where it does.")
    if report.left_out:
        left_out = counted(report.left_out, "node")
        found.append(f"A recording budget left {left_out} out. The totals count them, but the tables cannot.")
    if report.scopes and (plies := report.scopes[-1].plies) is not None:
        found.append(f"Only the nodes of the first {counted(plies, 'ply', 'plies')} count.")
    return found


def branching_note(report: Statistics) -> str | None:
    branching = report.branching
    if branching is None:
        return None
    subject = (
        "The last finished pass"
        if len(report.by_pass) > 1
        else "The last search"
        if report.searches > 1
        else "The search"
    )
    tree = f"{branching.moves_per_node:.2f} moves a node over {counted(branching.plies, 'ply', 'plies')}"
    opening = f"{subject} has an effective branching factor of {branching.effective_factor:.2f}, with {tree}."
    minimum = f"about {counted(branching.minimum_nodes, 'node')}, a factor of {branching.minimum_factor:.2f}"
    if branching.minimum_nodes <= branching.nodes:
        return f"{opening} The Knuth-Moore minimum, for perfectly ordered alpha-beta, is {minimum}."
    return (
        f"{opening} That is below the Knuth-Moore minimum of {minimum}: "
        "a table, selective search or uneven branching can save more than ordering alone."
    )


def ply_chart(reports: dict[str, Statistics]) -> Chart:
    series = []
    for name, report in reports.items():
        plies = [ply for ply in report.by_ply if ply.nodes]
        series.append(Series(name, [ply.ply for ply in plies], [ply.nodes for ply in plies]))
    return Chart("Nodes by ply", "Ply", "Nodes", series, log_y=True)


def ply_table(report: Statistics) -> Table:
    """Plies are grouped if there are many."""
    width = max(1, ceil(len(report.by_ply) / _MOST_ROWS))
    rows: list[list[object]] = []
    for start in range(0, len(report.by_ply), width):
        plies, *columns = zip(*report.by_ply[start : start + width], strict=True)
        rows.append([plies[0] if width == 1 else f"{plies[0]}-{plies[-1]}", *map(sum, columns)])
    return Table("Nodes by ply", [Column(title) for title in ("Ply", "Nodes", "Leaves", "Skipped", "Cutoffs")], rows)


def pass_table(report: Statistics) -> Table:
    passes, rows = report.by_pass, []
    for place, found in enumerate(passes if len(passes) > 1 else []):
        growth = found.nodes / passes[place - 1].nodes if place else None
        value = "unfinished" if found.value is None else bounded(found.value, found.bound)
        rows.append((place + 1, found.depth, found.nodes, growth, value, found.move))
    title = "Nodes by pass" + (" of the last search" if report.searches > 1 else "")
    title += f", the last {_MOST_ROWS}" if len(rows) > _MOST_ROWS else ""
    columns = [Column("Pass"), Column("Depth"), Column("Nodes"), Column("Growth", "{:.2f}×".format)]
    return Table(title, [*columns, Column("Value"), Column("Move")], rows[-_MOST_ROWS:])


def visits_table(report: Statistics) -> Table:
    moves = report.visit_shares.moves if report.visit_shares else []
    rows = [(move.move, move.visits, 100 * move.share, move.mean, move.prior) for move in moves[:_MOST_ROWS]]
    columns = [Column("Move"), Column("Visits"), Column("Share", _PERCENT), Column("Mean", "{:.3f}".format)]
    columns += [Column("Prior", "{:.3f}".format)] * any(move.prior is not None for move in moves)
    title = "Visits by move" + (f", the first {_MOST_ROWS} of {len(moves):,}" if len(moves) > _MOST_ROWS else "")
    return Table(title, columns, [row[: len(columns)] for row in rows])


def cutoff_table(report: Statistics) -> Table:
    columns = [Column("Move tried"), Column("Cutoffs"), Column("Share", _PERCENT)]
    return Table("Which move caused the cutoff", columns, _rank_shares(report))


def late_cutoff_table(report: Statistics) -> Table:
    skip = 0 if report.searches > 1 else 1
    rows = [
        (late.search, shorten(format_moves(late.path)) or "(root)", late.move, late.rank, late.wasted)[skip:]
        for late in report.late_cutoffs
    ]
    titles = ("Search", "Node", "Cutting move", "Tried as no.", "Nodes spent before it")
    return Table("The costliest late cutoffs", [Column(title) for title in titles[skip:]], rows)


def endings_table(report: Statistics) -> Table:
    rows = sorted(report.endings.items(), key=lambda row: -row[1])
    return Table("Why leaves ended", [Column("Reason"), Column("Leaves")], rows if len(rows) > 1 else [])


def search_table(report: Statistics) -> Table:
    searches = [scope.search for scope in report.scopes] if report.searches > 1 and report.is_whole else []
    title = "Searches"
    if len(searches) > _MOST_ROWS:
        title = f"The largest {_MOST_ROWS} of {len(searches):,} searches"
        searches = sorted(searches, key=lambda search: -search.totals.nodes)[:_MOST_ROWS]
    rows = [
        (search.index, search.totals.nodes, search.move, search.value, search.result.seconds) for search in searches
    ]
    columns = [Column("Search"), Column("Nodes"), Column("Move"), Column("Value", number)]
    return Table(title, [*columns, Column("Time, traced" if report.traced else "Time", duration)], rows)


def _rank_shares(report: Statistics) -> list[tuple[str, int, float]]:
    counts = dict(zip(_RANKS, report.cutoff_ranks, strict=False))
    if later := sum(report.cutoff_ranks[len(_RANKS) :]):
        counts["later"] = later
    return [(rank, count, 100 * count / sum(report.cutoff_ranks)) for rank, count in counts.items()]


def _time_note(report: Statistics) -> str | None:
    if report.seconds is None:
        return None
    if not report.traced:
        return f"It took {duration(report.seconds)}, untraced."
    untraced = "" if report.untraced_seconds is None else f", and {duration(report.untraced_seconds)} without"
    return f"It took {duration(report.seconds)} with tracing included{untraced}."
