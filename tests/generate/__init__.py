"""Seeded random charts, settings and expressions."""
