"""The rules, in the order of the rule book. Each payoff here is Blue's.

Blue's action 0 withholds, and action k assigns effector k. Red's 0 holds, and the rest launch each
kind of drone into each sector.
"""

from .board import (
    AMBER,
    AMPLE,
    ATTACKER,
    DECIDE,
    DOWNED,
    DRY,
    EMITTING,
    EMPTY,
    ENDED,
    FIRE,
    FRIEND,
    FRIENDLY,
    GREEN,
    JAMMER,
    LAUNCH,
    LOOK,
    LOW,
    MISSED,
    NOTHING,
    READ_EMITTING,
    READ_FRIENDLY,
    STRAYED,
    STRIKES,
    TRAFFIC,
    UNREAD,
    Board,
    Position,
    Raid,
    Scope,
    Site,
)

# A turn


def play(site: Site, board: Board, move: int) -> float:
    """Make a legal action, or an outcome of chance, and go on to whatever is due next."""
    payoff = 0.0
    if board.phase == LAUNCH:
        launch(site, board, move)
    elif board.phase == TRAFFIC:
        add_traffic(site, board, move)
    elif board.phase == LOOK:
        read_track(site, board, move)
    elif board.phase == DECIDE and move:
        return assign(site, board, move - 1)
    else:
        if board.phase == FIRE:
            payoff = land(site, board, move)
        if board.at < site.lanes:  # it was the track's last chance
            payoff += site.through[board.kind[board.at]]
            board.tally[STRIKES] += board.kind[board.at] in (ATTACKER, JAMMER)
            remove(board, board.at)
    return payoff + move_on(site, board)


def move_on(site: Site, board: Board) -> float:
    """Each phase goes through the places in order, and stops at those where it has work."""
    payoff = 0.0
    while board.phase != ENDED:
        board.at += 1
        if board.at == 2 * site.lanes:
            board.at = 0
            if board.phase == DECIDE:
                payoff += end_turn(site, board)
            else:
                board.phase += 1
        if is_due(site, board):
            break
    if board.phase == LAUNCH:
        watch_fuel(site, board)
    return payoff


def is_due(site: Site, board: Board) -> bool:
    at, outer = board.at, board.at >= site.lanes
    if board.phase == LAUNCH:
        return outer and board.turn < site.turns
    if board.phase == TRAFFIC:
        return outer and board.turn < site.turns and board.kind[at] == NOTHING
    if board.phase == LOOK and not outer and (site.looks == 1 or board.second[at] != UNREAD):
        return False
    return board.kind[at] != NOTHING


def end_turn(site: Site, board: Board) -> float:
    """The outer ring's tracks close to the inner."""
    jammed = False
    for lane in range(site.lanes):
        outer = site.lanes + lane
        jammed = jammed or board.kind[outer] == JAMMER
        board.kind[lane], board.sector[lane] = board.kind[outer], board.sector[outer]
        board.first[lane], board.second[lane] = board.first[outer], board.second[outer]
        board.tried[lane] = board.tried[outer]
        remove(board, outer)
    if board.turn == site.turns:
        board.phase = ENDED
    else:
        board.turn, board.phase = board.turn + 1, LAUNCH
    return site.degraded * link_loss(site, jammed)


def remove(board: Board, at: int) -> None:
    board.kind[at] = board.sector[at] = board.first[at] = board.second[at] = board.tried[at] = 0


def chances(site: Site, board: Board | Position, found: list[float]) -> int:
    """Fill in the chance of each outcome, and return how many there are."""
    if board.phase == TRAFFIC:
        found[0] = site.traffic[NOTHING]
        for each in range(2 * site.sectors):
            found[1 + each] = site.traffic[FRIEND + each // site.sectors] / site.sectors
        return 1 + 2 * site.sectors
    if board.phase == LOOK:
        for reading in range(EMITTING + 1):
            found[reading] = site.sensor[board.kind[board.at]][reading]
        return EMITTING + 1
    effector, kind = board.firing - 1, board.kind[board.at]
    found[DOWNED] = kill_chance(site, effector, kind, is_jammed(site, board))
    at_risk = site.kinetic[effector] and friend_in_the_way(site, board, effector) >= 0
    found[STRAYED] = (1 - found[DOWNED]) * site.stray if at_risk else 0.0
    found[MISSED] = 1 - found[DOWNED] - found[STRAYED]
    return 3


# The raid


def launches_left(site: Site, raid: Board | Raid) -> int:
    """Red's orders still to come, with the one in hand."""
    return (site.turns - raid.turn + 1) * site.lanes - raid.at


def may_launch(site: Site, raid: Board | Raid, action: int) -> bool:
    """The whole raid must fly."""
    return raid.left > 0 if action else raid.left < launches_left(site, raid)


def launch(site: Site, board: Board, action: int) -> None:
    if action:
        board.kind[board.at] = 1 + (action - 1) // site.sectors
        board.sector[board.at] = (action - 1) % site.sectors
        board.left -= 1
        board.last = action if board.left else 0
    board.held = int(board.last > 0 and not action)


def band(fuel: int, tank: int) -> int:
    return DRY if fuel == 0 else LOW if 2 * fuel <= tank else AMPLE


def watch_fuel(site: Site, board: Board) -> None:
    """Red sees the band of all the fuel that covers each sector."""
    for sector in range(site.sectors):
        fuel = tank = 0
        for effector in range(site.effectors):
            if site.covers[effector][sector]:
                fuel, tank = fuel + board.fuel[effector], tank + site.tank[effector]
        board.bands[sector] = band(fuel, tank)


# Traffic and the sensors


def add_traffic(site: Site, board: Board, outcome: int) -> None:
    if outcome:
        board.kind[board.at] = FRIEND + (outcome - 1) // site.sectors
        board.sector[board.at] = (outcome - 1) % site.sectors
    else:
        board.tally[EMPTY] += 1


def read_track(site: Site, board: Board, reading: int) -> None:
    if board.at < site.lanes:
        board.second[board.at] = reading
    else:
        board.first[board.at] = reading
        board.tally[READ_FRIENDLY] += reading == FRIENDLY
        board.tally[READ_EMITTING] += reading == EMITTING


# Engagements


def may_assign(site: Site, scope: Board | Scope, effector: int) -> bool:
    return scope.fuel[effector] > 0 and site.covers[effector][scope.sector[scope.at]] > 0


def is_breach(site: Site, scope: Board | Scope, effector: int) -> bool:
    posture, inner = site.roe[scope.turn - 1], scope.at < site.lanes
    if site.kinetic[effector]:
        return posture == GREEN or (posture == AMBER and not inner)
    return posture == GREEN and not inner


def assign(site: Site, board: Board, effector: int) -> float:
    board.fuel[effector] -= 1
    board.phase, board.firing = FIRE, effector + 1
    return site.fuel / site.tank[effector] + site.breach * is_breach(site, board, effector)


def link_loss(site: Site, jammed: bool) -> float:
    return min(1.0, site.loss + site.jamming * jammed)


def kill_chance(site: Site, effector: int, kind: int, jammed: bool) -> float:
    link = 1.0 if site.autonomous[effector] else 1 - link_loss(site, jammed)
    return site.kill[effector][kind] * link


def is_jammed(site: Site, board: Board | Position) -> bool:
    """Whether a Red jammer is aloft in the sector of the track in hand."""
    for at in range(2 * site.lanes):
        if board.kind[at] == JAMMER and board.sector[at] == board.sector[board.at]:
            return True
    return False


def friend_in_the_way(site: Site, board: Board | Position, effector: int) -> int:
    """The place of the first other friend in the effector's coverage, or −1."""
    for at in range(2 * site.lanes):
        if at != board.at and board.kind[at] == FRIEND and site.covers[effector][board.sector[at]]:
            return at
    return -1


def land(site: Site, board: Board, outcome: int) -> float:
    effector, payoff = board.firing - 1, site.failed
    board.phase, board.firing, board.tried[board.at] = DECIDE, 0, effector + 1
    if outcome == DOWNED:
        payoff = site.downed[board.kind[board.at]]
        remove(board, board.at)
    elif outcome == STRAYED:
        payoff += site.downed[FRIEND]
        remove(board, friend_in_the_way(site, board, effector))
    return payoff
