from payoffs.system.referee import Repertoire as Repertoire
from payoffs.system.state import Named as Named
