from payoffs.gurps.orders import MemberOrder as MemberOrder
from payoffs.gurps.orders import Orders as Orders
from payoffs.gurps.orders import orders_in as orders_in
