"""The advice service's transports: MQTT, and lines of text."""
