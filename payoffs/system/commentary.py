from payoffs.system.state import Pair as Pair
