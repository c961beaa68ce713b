"""The agents, and the supervisor that they share. Start reading at `react.py`."""
