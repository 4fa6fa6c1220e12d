"""PPO on RLlib, and keeping Ray on this machine."""
