# As mappo-red, but each vehicle's critic sees only what the vehicle does.
version: 1
learner: ippo
scenario: campaign
side: red
opponent: {policy: doctrine, share: 1.0}
iterations: 80
