from payoffs.gurps.progress import Ledger as Ledger
