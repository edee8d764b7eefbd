from payoffs.gurps.gauntlet import Gauntlet as Gauntlet
