"""Language-level helpers that know nothing about any company."""
