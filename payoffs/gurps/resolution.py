from payoffs.system.state import LOOKS as LOOKS
