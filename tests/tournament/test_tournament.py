"""mnk run: who plays whom, what is written, and that the seed fixes every game."""

import json
from collections import Counter

import pandas as pd
import pytest
from scipy import stats
from support import games_of, read_csv, reference_rows, tables_of, write

import harness
from harness.tournament.matches import runner

pytestmark = pytest.mark.usefixtures("no_plots")

SMALL = {"seed": 3, "games": 60, "strategies": ["random", "subgame", "two_ply"]}


def test_sampled_results_agree_with_the_exact_odds():
    statistic = freedom = 0
    for seed, row in enumerate(reference_rows("exact.csv")):
        config = {
            "seed": seed,
            "games": 4000,
            "boards": row["board"],
            "openings": {"random_plies": row["random_plies"]},
            "strategies": {"a": row["x"], "b": row["o"]},
        }
        seen = harness.run(config, jobs=1).pairings.iloc[0]
        for result in ("x_wins", "draws", "o_wins"):
            expected = 2000 * float(row[result])
            assert stats.binomtest(seen[result], 2000, float(row[result])).pvalue > 1e-5, row
            statistic += (seen[result] - expected) ** 2 / expected if expected else 0
            freedom += expected > 0
        freedom -= 1
    assert 0.001 < stats.chi2.sf(statistic, freedom) < 0.999


def test_temperature_is_drawn_as_the_scorer_says():
    warm = {"use": "subgame", "temperature": 1.5, "epsilon": 0.1}
    seen = harness.run({"games": 40_000, "strategies": {"a": warm, "b": "expert"}}).pairings.iloc[0]
    assert stats.binomtest(seen.draws, 20_000, harness.exact(warm, "expert").draws).pvalue > 1e-3


def test_the_files_tell_one_story(mnk, tmp_path):
    write("my test.yaml", json.dumps(SMALL | {"boards": ["3x3", "4x3"]}))
    reply, out = mnk("run", "my test.yaml", "--json").json, tmp_path / "results" / "my test"
    games = pd.read_parquet(out / "games.parquet")
    assert reply["games"] == len(games) == 2 * 3 * 60
    for row in read_csv(out / "pairings.csv"):
        own = games[(games.board == row["board"]) & (games.x == row["x"]) & (games.o == row["o"])]
        counts = Counter(own.result)
        assert sorted(own.game) == list(range(1, 31))
        assert [int(row[key]) for key in ("x_wins", "draws", "o_wins", "distinct_games")] == [
            *(counts["x"], counts["draw"], counts["o"], len(set(map(tuple, own.moves))))
        ]
    winners = games.x.where(games.result == "x", games.o.where(games.result == "o"))
    for row, as_json in zip(read_csv(out / "standings.csv"), reply["standings"], strict=True):
        wins = ((games.board == row["board"]) & (winners == row["strategy"])).sum()
        assert int(row["wins"]) == as_json["wins"] == wins
        assert float(row["score"]) == pytest.approx((wins + int(row["draws"]) / 2) / 120)
    moves = sum(int(row["moves"]) for row in read_csv(out / "timing.csv"))
    assert moves == games.moves.map(len).sum()
    manifest = json.loads((out / "manifest.json").read_text())
    assert (manifest["format_version"], manifest["complete"]) == (2, True)
    assert manifest["config"]["strategies"]["two_ply"]["factor"] == 5
    assert harness.load(out).standings.to_dict("records") == reply["standings"]


def test_the_terminal_shows_standings_and_progress(mnk):
    reply = mnk("run", write("a.yaml", json.dumps(SMALL)))
    rows = [line.split()[:2] for line in reply.out.splitlines()]
    assert rows.count(["1", "two_ply"]) == rows.count(["3", "random"]) == 1
    assert "180/180 games" in reply.err


def test_python_prints_and_writes_nothing(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(harness.run(SMALL).games) == 180
    assert capfd.readouterr() == ("", "")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("series", [1, 10])
def test_jobs_change_nothing(tmp_path, series):
    strategies = {
        "random": "random",
        "sloppy": {"use": "two_ply", "epsilon": 0.2},
        "pupil": "pattern_learner",
        "model": "opponent_model",
        "lambda": lambda position, move, rng: rng.random() + move.row,
    }
    config = {"games": 60, "series": series, "boards": ["3x3", "4x4x3"], "strategies": strategies}
    for jobs in (1, 2):
        harness.run(config | {"openings": {"random_plies": 1}}, out=tmp_path / str(jobs), jobs=jobs)
    assert games_of(tmp_path / "1") == games_of(tmp_path / "2")
    assert tables_of(tmp_path / "1") == tables_of(tmp_path / "2")


def test_a_pool_takes_over_a_run_that_proves_long(monkeypatch):
    alone, pools, start_pool = harness.run(SMALL, jobs=1), [], runner.LocalPool
    monkeypatch.setattr(runner, "LocalPool", lambda jobs: pools.append(jobs) or start_pool(jobs))
    monkeypatch.setattr(runner, "usable_cores", lambda: 2)
    monkeypatch.setattr(runner, "_POLL_SECONDS", 0.001)
    monkeypatch.setattr(runner, "SECONDS_WORTH_A_POOL", 0.001)
    assert games_of(harness.run(SMALL)) == games_of(alone)
    assert pools == [2]


def test_a_larger_config_keeps_the_games_and_another_seed_does_not():
    games = games_of(harness.run(SMALL))
    strategies = ["expert", *reversed(SMALL["strategies"])]
    larger = SMALL | {"games": 100, "boards": ["4x4", "3x3"], "strategies": strategies}
    assert games.items() <= games_of(harness.run(larger)).items()
    assert len(games.items() & games_of(harness.run(SMALL, seed=4)).items()) < len(games) / 2


def test_every_pairing_gets_the_same_openings():
    games = games_of(harness.run(SMALL | {"boards": "5x5x4", "openings": {"random_plies": 3}}))
    openings = {(key[3], moves[:3]) for key, (_, moves) in games.items()}
    assert len(openings) == len({moves for _, moves in openings}) == 30


def test_listed_openings_are_taken_in_turn():
    games = games_of(harness.run(SMALL | {"openings": {"moves": [[2], [1, 6, 8]]}}))
    for (*_, number), (_, moves) in games.items():
        assert moves[:1] == (2,) if number % 2 else moves[:3] == (1, 6, 8)


def test_self_play_counts_in_no_standing():
    alone, beside = harness.run(SMALL), harness.run(SMALL | {"self_play": True})
    own = beside.pairings[beside.pairings.x == beside.pairings.o]
    assert list(own.games) == [30, 30, 30]
    assert beside.standings.equals(alone.standings)
    assert beside.comparisons.equals(alone.comparisons)


def test_a_gauntlet_plays_only_its_pairings_and_ranks_by_rating():
    strategies = ["combined", "random", "constant", "expert", "available"]
    results = harness.run({"games": 400, "strategies": strategies, "gauntlet": ["combined"]})
    assert list(results.comparisons.a) == ["combined"] * 4
    assert list(results.standings.elo) == sorted(results.standings.elo, reverse=True)
    assert "The ranks follow Elo" in results._repr_html_()


def test_series_are_counted_beside_games():
    config = {"games": 590, "series": 60, "strategies": ["pattern_learner", "random"]}
    with pytest.warns(harness.HarnessWarning, match="rounded up to 600"):
        results = harness.run(config)
    games = results.games
    is_x = games.x == "pattern_learner"
    points = games.result.map({"x": 1, "draw": 0, "o": -1}) * is_x.map({True: 1, False: -1})
    place = 2 * ((games.game - 1) % 30) + 2 - (is_x == (games.series % 2 == 1))
    assert list(results.learning.wins) == list((points == 1).groupby(place).sum())
    assert results.comparisons.series_won[0] == (points.groupby(games.series).sum() > 0).sum() > 5


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"games": 7}, "7 is rounded up to 8"),
        ({"boards": "3x3x4"}, "every game will be drawn"),
        ({"strategies": ["random", "pattern_learner"]}, "can't learn with `series: 1`"),
        ({"boards": "15x15", "strategies": ["random", "{use: subgame, depth: 8}"]}, "long time"),
    ],
)
def test_check_warns_without_playing(mnk, tmp_path, change, warning):
    reply = mnk("check", write("a.yaml", json.dumps(SMALL | change)))
    assert reply.status == 0
    assert warning in reply.err
    assert not (tmp_path / "results").exists()


def test_replay_shows_a_stored_game_with_the_movers_scores(mnk):
    strategies = {"model": "opponent_model", "tree": {"use": "mcts", "simulations": 20}}
    config = {"games": 20, "series": 10, "openings": {"random_plies": 1}, "strategies": strategies}
    games = games_of(harness.run(config, out="run"))
    for (board, x, o, game), (result, moves) in games.items():
        flags = ["--board", board, "--x", x, "--o", o, "--game", game]
        shown = mnk("replay", "run", *flags, "--json").json
        assert (shown["result"], tuple(shown["moves"])) == (result, moves)
        for cell, scores in zip(moves[1:], shown["assessments"][1:], strict=True):
            assert any(move["cell"] == cell and move["probability"] for move in scores["moves"])
    assert f"plays {moves[-1]}" in mnk("replay", "run", *flags).out
    assert "from 1 to 10" in mnk("replay", "run", "--x", x, "--o", o, "--game", 11).err


def test_fifty_strategies():
    strategies = {f"s{n}": {"use": "random", "epsilon": n / 50} for n in range(50)}
    config = {"games": 2, "boards": "3x1x2", "strategies": strategies}
    results = harness.run(config, jobs=1)
    assert (len(results.standings), len(results.comparisons)) == (50, 1225)
    assert harness.check(config | {"boards": ["2x2", "3x1x2", "3x2"]}).pairings == 3 * 1225
