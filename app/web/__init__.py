"""The web server for a class. The procedure is in `exercise.classroom`; this is HTTP and pages."""
