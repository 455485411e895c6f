"""Finds changes to the REST API and the command line that would break a program written against a release."""
