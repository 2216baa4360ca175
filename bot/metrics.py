"""Figures for Prometheus. No label holds a text or an id."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info


class Metrics:
    def __init__(self) -> None:
        self.registry = ours = CollectorRegistry()  # the default one is a host's
        self.updates = Counter("mojimate_updates", "Updates handled.", ["kind"], registry=ours)
        self.latency = Histogram(
            "mojimate_update_seconds", "From an update's arrival to its commit.", registry=ours
        )
        self.outbox = Gauge("mojimate_outbox_waiting", "Replies not yet sent.", registry=ours)
        self.errors = Counter("mojimate_errors", "Failures.", ["source"], registry=ours)
        self.corrections = Counter("mojimate_corrections", "Corrections stored.", registry=ours)
        self.model = Info("mojimate_model", "The model version in use.", registry=ours)
        for source in ("update", "telegram", "database", "retrain"):
            self.errors.labels(source)  # a rate needs the zero before the first one
