from games import Boxes


def look(position, left, low=-1e9, high=1e9):
    if left == 0 or not position.free():
        return {"value": position.estimate(), "edge": None}
    mine = position.player == "A"
    result = {"value": -1e9 if mine else 1e9, "edge": None}
    for edge in position.free():
        reply = look(position.after(edge), left - 1, low, high)
        if mine:
            if reply["value"] > result["value"]:
                result = {"value": reply["value"], "edge": edge}
            low = max(low, result["value"])
        else:
            if reply["value"] < result["value"]:
                result = {"value": reply["value"], "edge": edge}
            high = min(high, result["value"])
        if high <= low:
            break
    return result


print(look(Boxes(), 5))
