"""The package as a whole."""

import inspect
import subprocess
import sys

import cuesim
from cuesim._generated import enums, results


def test_everything_public_has_a_docstring():
    public = [getattr(cuesim, name) for name in cuesim.__all__]
    public += [getattr(cuesim.until, name) for name in cuesim.until.__all__]
    for kind in filter(inspect.isclass, public.copy()):
        methods = inspect.getmembers(kind, inspect.isfunction)
        public += [m for name, m in methods if name[0] != "_" and m.__module__[:6] == "cuesim"]
    assert len(public) > 300 and not [each for each in public if not each.__doc__]


def test_every_result_and_enum_is_exported():
    for module in enums, results:
        classes = inspect.getmembers(module, inspect.isclass)
        names = {name for name, kind in classes if kind.__module__ == module.__name__}
        assert names - set(cuesim.__all__) == ({"Code", "For"} if module is enums else set())


def test_pandas_is_optional_and_exit_is_quiet_with_a_daemon_in_the_library():
    program = """if True:
        import sys, cuesim
        sys.modules["pandas"] = None
        engine = cuesim.Engine(cuesim.Plan(cuesim.Scenario.parse("task a duration 1")))
        engine.spawn(engine.sleep(9))
        engine.advance_to(2)
        print(len(engine.trace()))

        import threading
        busy, began = cuesim.Engine(), threading.Event()
        busy.add_alarm(busy.add_component("bell", lambda _: began.set()), 0, 1)
        threading.Thread(target=busy.run, daemon=True).start()
        began.wait()
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr, done.returncode) == ("2\n", "", 0)
