from games import noise


class Agent:
    depth = 2

    def value(self, path, agent, depth, alpha, beta):
        if agent == 3:
            agent, depth = 0, depth + 1
        if depth == self.depth:
            return noise(path)
        if agent == 0:
            return self.max_value(path, agent, depth, alpha, beta)
        return self.min_value(path, agent, depth, alpha, beta)

    def max_value(self, path, agent, depth, alpha, beta):
        v = float("-inf")
        for action in "NSE":
            v = max(v, self.value(path + action, agent + 1, depth, alpha, beta))
            if v > beta:
                return v
            alpha = max(alpha, v)
        return v

    def min_value(self, path, agent, depth, alpha, beta):
        v = float("inf")
        for action in "NSE":
            v = min(v, self.value(path + action, agent + 1, depth, alpha, beta))
            if v < alpha:
                return v
            beta = min(beta, v)
        return v

    def get_action(self):
        actions = list("NSE")
        scores = [self.value(action, 1, 0, float("-inf"), float("inf")) for action in actions]
        return actions[scores.index(max(scores))]


print(Agent().get_action())
