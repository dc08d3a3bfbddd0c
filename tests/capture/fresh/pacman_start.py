class GameState:
    STEPS = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0)}

    def __init__(self, agents, food, score=0):
        self.agents, self.food, self.score = agents, food, score

    def getNumAgents(self):
        return len(self.agents)

    def isLose(self):
        return self.agents[0] in self.agents[1:]

    def isWin(self):
        return not self.food

    def getLegalActions(self, index):
        x, y = self.agents[index]
        return [a for a, (dx, dy) in self.STEPS.items() if 0 <= x + dx < 4 and 0 <= y + dy < 3]

    def generateSuccessor(self, index, action):
        agents = list(self.agents)
        dx, dy = self.STEPS[action]
        agents[index] = (agents[index][0] + dx, agents[index][1] + dy)
        eaten = index == 0 and agents[0] in self.food
        return GameState(agents, self.food - {agents[0]}, self.score + 10 * eaten - (index == 0))


def scoreEvaluationFunction(state):
    x, y = state.agents[0]
    return state.score - 500 * state.isLose() + sum(abs(x - a) + abs(y - b) for a, b in state.agents[1:])


class AlphaBetaAgent:
    def __init__(self, depth):
        self.depth = depth
        self.evaluationFunction = scoreEvaluationFunction

    def getAction(self, gameState):
        return self.value(gameState, 0, 0, float("-inf"), float("inf"))

    def value(self, gameState, agentIndex, depth, alpha, beta):
        if agentIndex == gameState.getNumAgents():
            agentIndex, depth = 0, depth + 1
        if depth == self.depth or gameState.isWin() or gameState.isLose():
            return "Stop", self.evaluationFunction(gameState)
        if agentIndex == 0:
            return self.maxValue(gameState, agentIndex, depth, alpha, beta)
        return self.minValue(gameState, agentIndex, depth, alpha, beta)

    def maxValue(self, gameState, agentIndex, depth, alpha, beta):
        v = ("Stop", float("-inf"))
        for action in gameState.getLegalActions(agentIndex):
            successor = gameState.generateSuccessor(agentIndex, action)
            v = max(v, (action, self.value(successor, agentIndex + 1, depth, alpha, beta)[1]), key=lambda p: p[1])
            if v[1] > beta:
                return v
            alpha = max(alpha, v[1])
        return v

    def minValue(self, gameState, agentIndex, depth, alpha, beta):
        v = ("Stop", 0)
        for action in gameState.getLegalActions(agentIndex):
            successor = gameState.generateSuccessor(agentIndex, action)
            score = self.value(successor, agentIndex + 1, depth, alpha, beta)[1]
            if score < v[1]:
                v = (action, score)
            if v[1] < alpha:
                return v
            beta = min(beta, v[1])
        return v


for agents in ([(0, 0), (3, 2), (3, 0)], [(1, 1), (3, 2), (0, 2)], [(2, 0), (0, 2), (3, 2)]):
    print(AlphaBetaAgent(2).getAction(GameState(agents, {(1, 0), (0, 1), (2, 1), (2, 2)})))
