"""`use: program`: the line protocol, Gomocup engines with their habits, and faults."""

import json
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import psutil
import pytest
from support import ROOT, games_of, has_ended, write

import harness

pytestmark = pytest.mark.usefixtures("no_plots", "mnk")
FIRST = {"use": "random", "ties": "first"}
GOMOKU = {"boards": "7x7x5", "openings": {"random_plies": 3}, "games": 6}


def program(*habits, protocol="line", **options):
    if not Path("bot.py").exists():
        shutil.copy(ROOT / "tests/programs.py", "bot.py")
    command = [sys.executable, "-IS", "bot.py", protocol, *habits, "--log=log"]
    return {"use": "program", "command": command, "protocol": protocol, **options}


def engine(*habits, **options):
    return program(*habits, protocol="gomocup", **options)


def run(entry, rival="random", out=None, **config):
    config = {"games": 20, "strategies": {"it": entry, "rival": rival}} | config
    return harness.run(config, out=out, jobs=1)


def logged(start):
    return [line for line in Path("log").read_text().splitlines() if line.startswith(start)]


def none_is_left():
    """A killed worker's program stays a zombie until the system gets round to it."""
    started = {int(line.split()[1]) for line in logged("pid")}
    return all(has_ended(each) for each in psutil.process_iter() if each.pid in started)


@pytest.mark.parametrize("habits", [(), ("scores", "crlf")])
def test_a_program_is_started_once_and_plays_as_its_twin(habits):
    assert games_of(run(program(*habits))) == games_of(run(FIRST))
    assert len(logged("pid")) == 1
    assert none_is_left()
    assert all(re.fullmatch(r"3x3x3 ([XO.]{3}/?){3} \d{1,10}", it) for it in logged("3x3"))


@pytest.mark.skipif(not psutil.LINUX or psutil.cpu_count() < 2, reason="needs Linux and two cores")
def test_sharing_a_core_with_a_quick_program_leaves_no_trace(monkeypatch):
    monkeypatch.setattr("harness.entrants.kinds.program._QUICK_ANSWER_SECONDS", 1e9)
    code = """
        import os, sys
        print("cores", len(os.sched_getaffinity(0)), file=open("log", "a"), flush=True)
        is_first = len(open("log").readlines()) == 1
        for question in sys.stdin:
            if is_first and len(os.sched_getaffinity(0)) == 1:
                os.abort()
            print(question.split()[1].replace("/", "").index(".") + 1, flush=True)
    """
    cores = psutil.Process().cpu_affinity()
    entry = {"use": "program", "command": [sys.executable, "-IS", str(write("it.py", code))]}
    run(entry, games=200, faults="forfeit")
    assert logged("cores") == 2 * [f"cores {len(cores)}"]
    assert psutil.Process().cpu_affinity() == cores


def test_a_deterministic_one_is_asked_once_and_has_exact_odds():
    entry = program(deterministic=True)
    run(entry, games=400)
    asked = [line.split()[1] for line in logged("3x3")]
    assert len(asked) == len(set(asked))
    assert harness.exact(entry, "random").x_wins == harness.exact(FIRST, "random").x_wins
    assert harness.evaluate_heuristic(program("scores"), "X../.O./...")[1][9] == -8
    with pytest.raises(harness.InputError, match="deterministic"):
        harness.audit(program())


def test_the_seed_reproduces_chance_and_other_chance_is_pointed_out():
    assert games_of(run(program("seeded"))) == games_of(run(program("seeded")))
    with pytest.warns(harness.HarnessWarning, match="seed that from"):
        run(program("unseeded"), boards="5x5x4")
    config = {"strategies": {"it": program("seeded", deterministic=True), "b": "random"}}
    assert "gave two answers" in harness.check(config).warnings[0]


@pytest.mark.parametrize("protocol", ["line", "gomocup"])
@pytest.mark.parametrize(
    ("habit", "kind"), [("crash", "crash"), ("hang", "timeout"), ("taken", "illegal"), ("", "")]
)
def test_a_fault_loses_only_its_own_game(protocol, habit, kind):
    if not habit:
        habit, kind = ("chatty", "illegal") if protocol == "line" else ("error", "error")
    config = {"boards": "5x5x5", "games": 4, "faults": "forfeit", "move_time": 0.1}
    results = run(program(habit, protocol=protocol), **config)
    assert list(results.games[results.games.o == "it"].end) == [kind] * 2
    twin = games_of(run(FIRST, **config))
    assert all(twin[key] == game for key, game in games_of(results).items() if key[1] == "it")
    assert ("out of luck" in results.faults.message[0]) == (habit == "crash")
    assert none_is_left()


def test_a_program_that_does_not_flush_is_told_so():
    with pytest.raises(harness.RunError, match="fflush"):
        run(program("buffered"), start_time=0.3)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("./gone", "no program './gone'"),
        ("bot.py", "isn't executable"),
        ("python3 bot.py", "write [python3, bot.py]"),
        ([], "name the program"),
    ],
)
def test_check_finds_a_bad_command(mnk, command, message):
    write("bot.py", "")
    config = {"strategies": {"it": {"use": "program", "command": command}, "a": "random"}}
    assert message in mnk("check", write("a.yaml", json.dumps(config))).err
    config["strategies"]["b"] = "random"
    (withdrawn,) = harness.run(config | {"faults": "forfeit", "games": 2}).withdrawn
    assert message in withdrawn["reason"]


def test_a_changed_program_is_not_mixed_into_a_run(mnk):
    config = write("a.yaml", json.dumps({"games": 4, "strategies": {"it": program(), "a": FIRST}}))
    assert mnk("run", config).status == 0
    assert mnk("run", config, "--resume", "--games", 8).status == 0
    assert mnk("replay", "results/a", "--x", "it", "--o", "a", "--json").json["assessments"][0]
    write("bot.py", Path("bot.py").read_text() + "# mended")
    assert "bot.py changed" in mnk("run", config, "--resume", "--games", 12).err
    assert mnk("run", config, "--update", "--games", 12).status == 0


def test_it_plays_in_workers_in_a_tuning_and_inside_another_strategy(one_worker):
    assert harness.compare(program(), "random", max_games=40, jobs=2).games == 40
    config = {"games": 40, "faults": "forfeit", "strategies": {"it": program(), "b": "random"}}
    tune = {"strategy": "it", "parameters": {"epsilon": [0, 1]}}
    harness.tune(config | {"tune": tune}, out="tuned", jobs=1)
    assert not harness.check("tuned/best.yaml").failing
    around = {"use": "opponent_model", "base": program("crash")}
    assert "crash" in run(around, games=2, faults="forfeit").faults.message[0]
    assert none_is_left()


@pytest.mark.parametrize(
    "habits",
    [("noisy", "cr"), ("suggest", "crlf", "lingers"), ("RESTART",), ("RESTART", "silent")],
)
def test_an_engine_with_any_habit_plays_as_its_twin(habits):
    assert games_of(run(engine(*habits), **GOMOKU)) == games_of(run(FIRST, **GOMOKU))
    assert len(logged("pid")) == 1 + (6 if "RESTART" in habits else 1)  # one checks the board
    assert none_is_left()


@pytest.mark.parametrize("series", [1, 2])
def test_an_engine_gets_each_opening_in_order_and_then_turns(series):
    entry = engine(time=0.25, info={"max_node": 1000})
    games = run(entry, "pattern_learner", **GOMOKU | {"boards": "8x6x5", "series": series}).games
    expected = []
    for game in games.itertuples():
        opening = game.moves[: 3 if game.o == "it" else 4]
        stones = [
            (divmod(cell - 1, 8), ply % 2 == (game.o == "it")) for ply, cell in enumerate(opening)
        ]
        expected.append([f"{x},{y},{1 if is_own else 2}" for (y, x), is_own in stones])
    sent = re.findall(r"BOARD\n(.*?)DONE", Path("log").read_text(), re.DOTALL)
    sent = [each.split() for each in sent]
    if series > 1:  # a few more games are played for their time alone
        assert all(each in sent for each in expected)
        assert max(map(len, sent)) == 4
    else:
        assert sorted(sent) == sorted(expected)
    told = {"INFO timeout_turn 250", "INFO max_node 1000", "INFO rule 0", "RECTSTART 8,6", "END"}
    assert told <= set(logged(""))


@pytest.mark.parametrize(
    ("habits", "board", "message"),
    [
        ((), "7x7x4", "plays 5 in a row"),
        (("only15",), "9x9x5", "ERROR only 15x15"),
        (("RECTSTART",), "9x7x5", "only on square boards"),
        (("RECTSTART", "silent"), "9x7x5", "only on square boards"),
    ],
)
def test_a_board_that_an_engine_refuses_is_an_error_before_any_game(habits, board, message):
    with pytest.raises(harness.InputError, match=message):
        run(engine(*habits), boards=board, start_time=0.5)


@pytest.mark.parametrize(("habit", "timeouts"), [("clears", 0), ("slow", 2)])
def test_an_engines_set_up_is_not_charged_to_its_first_move_but_its_thinking_is(habit, timeouts):
    results = run(engine(habit), boards="5x5x5", games=2, faults="forfeit", move_time=0.1)
    assert list(results.games.end).count("timeout") == timeouts


def test_after_end_an_engine_has_a_second_and_its_pipes():
    harness.score("c3", engine("saves"), board="5x5x5")
    assert set(logged("saved")) == {"saved, input open"}


def test_an_engines_complaint_about_info_is_passed_on_once(recwarn):
    run(engine("objects", "RESTART", info={"max_nodes": 5, "max_depth": 2}), **GOMOKU)
    (warning,) = (str(it.message) for it in recwarn if it.category is harness.HarnessWarning)
    assert "ignoring 'max_nodes' in" in warning
    assert "Unknown key: MAX_NODES" in warning


REPORTER = """
    import os, sys
    names = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LEVEL"
    print(*map(os.environ.get, names), file=open("seen", "w"), flush=True)
    for question in sys.stdin:
        print(question.split()[1].replace("/", "").index(".") + 1, flush=True)
"""


def test_a_program_starts_in_its_folder_with_one_thread_and_its_env(mnk, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    write("course/ada/it.py", REPORTER)
    config = f"""
        games: 4
        strategies:
          it:
            use: program
            command: ['{sys.executable}', -IS, it.py]
            folder: ada
            env: {{LEVEL: 007, OPENBLAS_NUM_THREADS: 2}}
          rival: random
        tune: {{strategy: it, parameters: {{ties: [first, last]}}}}
    """
    assert mnk("run", write("course/a.yaml", config), "--out", "out").status == 0
    assert Path("course/ada/seen").read_text() == "1 2 007\n"
    assert mnk("replay", "out", "--x", "it", "--o", "rival", "--json").json["assessments"][0]
    harness.tune("course/a.yaml", out="tuned", jobs=1)
    assert not harness.check("tuned/best.yaml").failing
    write("course/ada/it.py", REPORTER + "\n    # mended")
    assert "ada/it.py changed" in mnk("run", "course/a.yaml", "--out", "out", "--resume").err


@pytest.mark.parametrize("command", ["./it", "ada/it"])
def test_an_executable_is_found_from_its_folder_or_the_configs(command):
    write("ada/it", f"#!{sys.executable} -IS\n{textwrap.dedent(REPORTER)}").chmod(0o755)
    run({"use": "program", "command": command, "folder": "ada"}, games=2)
    assert Path("ada/seen").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folder": "gone"}, "no folder 'gone'"),
        ({"env": "A=1"}, "expected entries"),
        ({"env": {"A=1": None}}, "write `NAME: value`"),
        ({"env": {"A": None}}, "needs text or a number"),
    ],
)
def test_a_bad_folder_or_env_is_named(options, message):
    with pytest.raises(harness.InputError, match=message):
        run(program(**options))


def test_folder_and_env_are_not_stored_unless_they_are_set():
    stored = harness.check({"strategies": {"it": program(), "a": "random"}}).config["strategies"]
    assert not {"folder", "env"} & set(stored["it"])


def marks_around(position, move):
    rows = str(position).split("/")[max(0, move.row - 1) : move.row + 2]
    return sum(sign != "." for row in rows for sign in row[max(0, move.col - 1) : move.col + 2])


@pytest.mark.parametrize(("language", "tool"), [("c", "cc"), ("haskell", "runghc")])
def test_the_programs_in_the_docs_play(language, tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} isn't on PATH")
    page = (ROOT / "docs/how-to/programs.md").read_text(encoding="utf-8")
    source = re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]
    if language == "c":
        subprocess.run([tool, "-O2", "-o", "heuristic", write("heuristic.c", source)], check=True)
    command = "./heuristic" if language == "c" else [tool, write("Heuristic.hs", source)]
    twin = {"use": marks_around, "ties": "random" if language == "c" else "last"}
    entry = {"use": "program", "command": command, "deterministic": True}
    assert games_of(run(entry, boards="5x4x4")) == games_of(run(twin, boards="5x4x4"))
