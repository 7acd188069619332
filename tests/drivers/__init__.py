"""Programs that test `lurch` through its command line."""
