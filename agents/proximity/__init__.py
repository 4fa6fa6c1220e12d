"""The forces that only the proximity game has: its scripts, its teams and their learners."""
