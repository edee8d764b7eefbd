"""The rules lab: audits, repairs, prices, builds and tuning, for any rule system."""
