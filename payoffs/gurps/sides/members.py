from payoffs.gurps.members import Bout as Bout
from payoffs.gurps.members import Member as Member
