"""The tactical house rules for GURPS: rules in, a Contest out."""
