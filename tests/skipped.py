"""`pytest --skipped-before` runs what the last run skipped, say for want of an extra."""

KEY = "mojimate/skipped"


def pytest_addoption(parser):
    parser.addoption("--skipped-before", action="store_true", help="only what the last run skipped")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--skipped-before"):
        skipped = tuple(config.cache.get(KEY, []))  # tests, or whole files
        items[:] = [item for item in items if item.nodeid.startswith(skipped)]


def pytest_terminal_summary(terminalreporter, config):
    config.cache.set(KEY, [report.nodeid for report in terminalreporter.stats.get("skipped", [])])
