"""What a board's numbers say, in sentences, and where they can't say what was asked."""

from harness.game.openings import most_random_plies
from harness.inputs.values import listing
from harness.stats import wording
from harness.tournament.results.comparison import NOTABLE, Comparison, total
from harness.tournament.results.findings.short_books import book_findings
from harness.tournament.results.findings.thinking_time import time_findings
from harness.tournament.results.leaderboard import Leaderboard

_CYCLES_NAMED = 3
_FEW_DISTINCT_GAMES = 10
_OFTEN_REPEATED = 20


def headlines(leaderboard: Leaderboard) -> list[str]:
    """The few sentences that a command ends with: who leads, and what the config set out to ask."""
    if not leaderboard.standings:
        return []
    found = [_leader(leaderboard), _first_place(leaderboard) or _top_two(leaderboard)]
    found += [*book_findings(leaderboard), *time_findings(leaderboard)]
    if leaderboard.plan.conditions.series > 1:
        found.append(_series(leaderboard))
    return list(filter(None, found))


def _top_two(leaderboard: Leaderboard) -> str | None:
    """With others in the field, the duel's Elo would differ from the gap in the standings."""
    leader, second = leaderboard.standings[:2]
    duel = leaderboard.between(leader.name, second.name)
    if duel is None:
        return None
    if len(leaderboard.standings) == 2 or not duel.is_tested:
        return _head_to_head(leaderboard, duel)
    quoted = wording.score_with_interval(duel.estimate.mean, duel.low, duel.high)
    against = f"Against {second.name}, the runner-up, it scores {quoted}"
    if duel.estimate.mean <= 0.5:
        return f"{against}, so it owes first place to its games against the others."
    return f"{against}, {'a clear lead' if duel.is_significant else 'which may be luck'}."


def _head_to_head(leaderboard: Leaderboard, duel: Comparison) -> str:
    ratings = [each.rating for each in leaderboard.standings]
    is_gap = duel.is_significant and all(it.has_floor and it.has_ceiling for it in ratings)
    if len(ratings) > 2 or not is_gap:
        return f"Head to head, {duel.verdict}."
    figures = " and ".join(map(wording.rating_figure, ratings))
    return f"Head to head, {duel.verdict}. That is the gap between their ratings, {figures}."


def findings(leaderboard: Leaderboard) -> list[str]:
    if not leaderboard.standings:
        return []
    leader, runner_up = leaderboard.standings[:2]
    found = [_leader(leaderboard)]
    if contest := _first_place(leaderboard):
        found.append(contest)
    if duel := leaderboard.between(leader.name, runner_up.name):
        found.append(_head_to_head(leaderboard, duel))
    found += book_findings(leaderboard)
    found += time_findings(leaderboard)
    found += rating_faults(leaderboard)
    unbeaten = [each.name for each in leaderboard.standings if not each.counts.losses]
    if 0 < len(unbeaten) < len(leaderboard.standings):
        found.append(f"{listing(unbeaten)} lost no game.")
    for cycle in leaderboard.cycles[:_CYCLES_NAMED]:
        chain = " beats ".join([*cycle, cycle[0]])
        found.append(f"A cycle, which no ranking can show: {chain}, each significantly.")
    if leaderboard.plan.conditions.series > 1:
        found.append(_series(leaderboard))
    as_x = total([each.as_x for each in leaderboard.standings])
    wins, draws, losses = (wording.percent(count / as_x.games) for count in as_x)
    found.append(
        f"X, who moves first, won {wins} of the games and O won {losses}; {draws} were drawn. "
        + first_move_advantage(leaderboard)
    )
    return found + caveats(leaderboard, widespread=False)


def first_move_advantage(leaderboard: Leaderboard) -> str:
    assert leaderboard.first_move is not None
    figures = (leaderboard.first_move.mean, *leaderboard.first_move.interval())
    quoted = wording.score_with_interval(*figures)
    return f"Moving first scores {quoted}: {wording.elo_phrase(*figures)}."


def rating_faults(leaderboard: Leaderboard) -> list[str]:
    """Where the ratings and the cross-table disagree."""
    found = []
    leader, runner_up = leaderboard.standings[:2]
    if any({met.a, met.b} == {leader.name, runner_up.name} for met, _ in leaderboard.misfits(0)):
        gap = f"{leader.rating.elo - runner_up.rating.elo:.0f}"
        found.append(
            f"The ratings of {leader.name} and {runner_up.name} lie {gap} Elo apart, unlike their "
            "head-to-head figure, because ratings count the games against the others too."
        )
    if misfits := leaderboard.misfits(NOTABLE):
        worst, expected = misfits[0]
        found.append(
            f"The ratings predict the score of {len(misfits):,} of the "
            f"{len(leaderboard.comparisons):,} pairings wrongly, by more than {100 * NOTABLE:g} "
            f"points. For example, {worst.a} scored {wording.percent(worst.estimate.mean)} against "
            f"{worst.b}, and their ratings predict {wording.percent(expected)}."
        )
    return found


def _leader(leaderboard: Leaderboard) -> str:
    leader, board = leaderboard.standings[0], leaderboard.board
    if leaderboard.plan.gauntlet and (leader.rating.has_floor or leader.rating.has_ceiling):
        rating = f"{wording.rating_figure(leader.rating)} {wording.rating_interval(leader.rating)}"
        return f"On {board}, {leader.name} has the highest rating: {rating}."
    if leaderboard.plan.gauntlet:
        return f"On {board}, {leader.name} ranks first, but the games are too few to rate it."
    score = leader.counts.score
    level = [each.name for each in leaderboard.standings if each.counts.score == score]
    if len(level) > 1:
        names = listing(level)
        return f"On {board}, {names} share the highest score, {wording.percent(score)}."
    quoted = wording.score_with_interval(score, leader.low, leader.high)
    if (leader.low, leader.high) == (0, 1):
        quoted = wording.percent(score)
    games = leader.counts.games
    return f"On {board}, {leader.name} has the highest score: {quoted} over {games:,} games."


def _first_place(leaderboard: Leaderboard) -> str | None:
    """Who else may be first. Between two, the head-to-head verdict says it."""
    contenders = [each for each in leaderboard.standings if each.rank.low == 1]
    if len(contenders) < 2 or len(leaderboard.standings) == 2:
        return None
    ranks = [f"{each.name} (rank {wording.rank_range(each.rank)})" for each in contenders]
    return f"The games leave first place open between {listing(ranks, most=4)}."


def _series(leaderboard: Leaderboard) -> str:
    by_games = max(leaderboard.standings, key=lambda each: each.counts.wins / each.counts.games)
    shares = {each.name: each.series.wins / each.series.games for each in leaderboard.standings}
    highest = max(shares.values())
    leaders = [each for each in leaderboard.standings if shares[each.name] == highest]
    if not leaders[0].series.wins:
        return "Every series ended level."
    games = f"{by_games.counts.wins:,} of {by_games.counts.games:,}"
    series = f"{leaders[0].series.wins:,} of {leaders[0].series.games:,}"
    names = listing([each.name for each in leaders])
    who = "and series too" if by_games in leaders else f"but {names} won series most often"
    return f"{by_games.name} won games most often ({games}), {who} ({series})."


def caveats(leaderboard: Leaderboard, widespread: bool = True) -> list[str]:
    """Pairings that can't tell which strategy is stronger, by cause, each with the way out.

    The `widespread` causes are worth a warning. The others are only findings.
    """
    board, opened = leaderboard.board, leaderboard.plan.conditions.openings
    if not board.lines or most_random_plies(board) < 2:
        note = f"On {board} no choice of move matters, so take another board or k."
        return [note] if widespread else []
    openings = "`openings: {random_plies: 2}`"
    if opened.random_plies:
        openings = "more `random_plies`"
        if opened.radius is not None:
            openings += " within a larger radius"
    elif len(opened.moves) > 1:
        openings = "more openings"
    causes = {
        "repeated": (
            "repeated the same few games, so there is no p-value, and more games add nothing. "
            f"Add {openings}"
        ),
        "book": (
            "repeated their games once the listed openings ran out, so only the distinct ones are "
            "tested, and more games add nothing. List more openings"
        ),
        "few": (
            f"played fewer than {_FEW_DISTINCT_GAMES} different games each way, so the score says "
            f"little about other positions. Add {openings}"
        ),
        "drawn": f"drew every game, which can't show who is stronger. Try {openings} or another k",
        "first": (
            "had the first mover win every game, which can't show who is stronger. "
            f"Try {openings}, or a larger k"
        ),
    }
    pairs: dict[str, list[str]] = {cause: [] for cause in causes}
    for each in leaderboard.comparisons:
        for cause in _causes(leaderboard, each):
            pairs[cause].append(f"{each.a} v {each.b}")
    return [
        f"On {leaderboard.board}, {listing(pairs[cause], most=4)} {text}."
        for cause, text in causes.items()
        if pairs[cause] and leaderboard.plan.is_widespread(len(pairs[cause])) == widespread
    ]


def _causes(leaderboard: Leaderboard, comparison: Comparison) -> list[str]:
    games = comparison.counts.games
    distinct = max(leaderboard.totals[comparison.a, comparison.b].distinct_games)
    few = distinct < _FEW_DISTINCT_GAMES and games > 2 * _OFTEN_REPEATED * distinct
    holds = {
        "repeated": comparison.repetition and not comparison.is_tested,
        "book": comparison.repetition and comparison.is_tested,
        "few": few and not comparison.repetition,
        "drawn": comparison.counts.draws == games,
        "first": comparison.as_x.wins + comparison.as_o.losses == games,
    }
    return [cause for cause, applies in holds.items() if applies]
