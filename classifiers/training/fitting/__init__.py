"""Trains one model, stage by stage, and keeps the stage that does best on dev."""
