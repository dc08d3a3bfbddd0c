def bites(bar):
    return [(r, c) for r, n in enumerate(bar) for c in range(n) if (r, c) != (0, 0)]


def bite(bar, at):
    return tuple(min(n, at[1]) if r >= at[0] else n for r, n in enumerate(bar))


def spielwert(tafel, ich_bin_dran, gedaechtnis={}):
    schluessel = (tafel, ich_bin_dran)
    try:
        return gedaechtnis[schluessel]
    except KeyError:
        pass
    bester = -1 if ich_bin_dran else 1
    for zug in bites(tafel):
        wert = spielwert(bite(tafel, zug), not ich_bin_dran)
        bester = (max if ich_bin_dran else min)(bester, wert)
        if bester == (1 if ich_bin_dran else -1):
            break
    gedaechtnis[schluessel] = bester
    return bester


def bester_zug(tafel):
    return sorted(((spielwert(bite(tafel, zug), False), zug) for zug in bites(tafel)), reverse=True)[0]


for tafel in ((4, 4, 4), (5, 5, 3), (3, 3)):
    print(bester_zug(tafel))
