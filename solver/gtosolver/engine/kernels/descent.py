"""Going down one group on one board. A tile passes all nodes while its rows are in the L1 cache."""

from gtosolver.engine.kernels.jit import inline, subroutine
from gtosolver.engine.kernels.pointers import Rows, fractions, halves, singles
from gtosolver.engine.kernels.reach import split_by_regrets, split_by_strategy
from gtosolver.engine.kernels.records import (
    AVERAGED,
    BLENDED,
    FIRST_ROW,
    LANES,
    LEARN,
    PLANES,
    Buffer,
    Record,
    Street,
    Table,
    Work,
)
from gtosolver.engine.kernels.transpose import gather

_LEAST_AHEAD = 64  # rows


@inline
def tile_rows(street: Street, group: int, player: int, tile: int) -> tuple[int, int, int]:
    """Where a tile, counted over all boards, starts in the player's regrets and in a stored strategy.

    Third is how far ahead to prefetch. A tile's rows are not used in order, so that is a whole tile or more.
    """
    extent, tiles = street.plan.extents[2 * group + player], street.boards.tiles[player]
    return (
        extent.regrets_before * tiles + extent.regrets * tile,
        extent.shares_before * tiles + extent.shares * tile,
        max(extent.regrets, _LEAST_AHEAD),
    )


@inline
def _follow(nodes: Buffer, count: int, table: Table, at: int, ahead: int, reach: Rows) -> None:
    if table.wide:
        split_by_strategy(nodes, count, singles(table.data) + at, ahead, reach)
    else:
        split_by_strategy(nodes, count, fractions(table.data) + at, ahead, reach)


@inline
def _split(street: Street, group_index: int, board: int, tile: int, work: Work, step: Record) -> None:
    plan, boards, sources, opponent = street.plan, street.boards, street.sources, 1 - step.player
    group = plan.groups[group_index]
    nodes, count = plan.splits + group.first_split, group.last_split - group.first_split
    tiles_before = boards.sides[2 * board + opponent].tiles_before
    regret_at, share_at, ahead = tile_rows(street, group_index, opponent, tiles_before + tile)
    regrets, shares = sources.their_regrets.data, sources.theirs.data
    lock_starts = boards.lock_starts + board * boards.locked_nodes
    rest = (ahead, boards.locks, lock_starts, tile, work.reach, work.reach + AVERAGED * work.plane, step)
    if step.mode != LEARN:
        _follow(nodes, count, sources.theirs, share_at, ahead, work.reach)
    elif sources.theirs.wide:
        split_by_regrets(nodes, count, singles(regrets) + regret_at, singles(shares) + share_at, *rest)
    else:
        split_by_regrets(nodes, count, halves(regrets) + regret_at, fractions(shares) + share_at, *rest)
    if step.planes == PLANES:
        _follow(nodes, count, sources.blended, share_at, ahead, work.reach + BLENDED * work.plane)


@inline
def _enter(street: Street, group: Record, board: int, above: Buffer, work: Work, planes: int) -> None:
    """Fetch a tile's reach at each entry of the group from the street before."""
    link, first_port = street.inbound, street.boards.boards[board].parent * street.inbound.ports
    for plane in range(planes):
        for port in range(group.first_port, group.last_port):
            arriving = link.reach + (plane * link.plane + (first_port + port) * work.stride)
            row = plane * work.plane + FIRST_ROW + (port - group.first_port) * LANES
            gather(arriving, above, work.reach + row)


@inline
def _leave(street: Street, board: int, tile: int, work: Work, planes: int) -> None:
    """Hand a tile's reach at each deal to the next street."""
    plan, link = street.plan, street.outbound
    for plane in range(planes):
        for port in range(link.ports):
            row = plane * link.plane + (board * link.ports + port) * work.stride + tile * LANES
            gather(work.reach + plane * work.plane, plan.exit_reaches + port * LANES, link.reach + row)


@inline
def _feed_terminals(street: Street, group: Record, tile: int, work: Work, planes: int) -> None:
    plan = street.plan
    if planes == PLANES:
        blended = work.reach + BLENDED * work.plane
        for row in range(FIRST_ROW, group.reach_rows):
            work.reach[row] += blended[row]
    for batch in range(group.first_batch, group.last_batch):
        rows, at = (
            plan.batch_rows + 3 * LANES * batch,
            (batch - group.first_batch) * work.stride + tile * LANES,
        )
        gather(work.reach, rows, work.called + at)
        if batch >= group.their_batch:
            gather(work.reach, rows + LANES, work.folded + at)


@subroutine
def go_down(street: Street, group_index: int, board: int, work: Work, step: Record) -> None:
    """Carry the opponent's reach to the terminals if the step is rising, and otherwise to the deals."""
    group, them = street.plan.groups[group_index], street.boards.sides[2 * board + 1 - step.player]
    for tile in range(them.tiles):
        _enter(
            street, group, board, street.boards.above + (them.first_hand + tile * LANES), work, step.planes
        )
        _split(street, group_index, board, tile, work, step)
        if step.rising:
            _feed_terminals(street, group, tile, work, step.planes)
        else:
            _leave(street, board, tile, work, step.planes)
