from collections import namedtuple
from enum import Enum

BOXES = [(0, 2, 6, 7), (1, 3, 7, 8), (2, 4, 9, 10), (3, 5, 10, 11)]


def closed_by(lines, edge):
    return sum(edge in box and all(e in lines or e == edge for e in box) for box in BOXES)


def free(lines):
    return [e for e in range(12) if e not in lines]


GAMES = [frozenset(g) for g in ({0, 1, 4, 5, 6, 11}, {0, 2, 3, 8, 9, 5}, {6, 7, 8, 4, 10, 1}, {0, 6, 3, 11, 4, 1})]


class Jugador(Enum):
    MAQUINA = "m"
    HUMANO = "h"


Estado = namedtuple("Estado", "lineas turno ventaja")
Resultado = namedtuple("Resultado", "jugada valor")


def aplicar(estado, linea):
    cajas = closed_by(estado.lineas, linea)
    maquina = estado.turno is Jugador.MAQUINA
    otro = Jugador.HUMANO if maquina else Jugador.MAQUINA
    return Estado(estado.lineas | {linea}, estado.turno if cajas else otro, estado.ventaja + (cajas if maquina else -cajas))


def poda(estado, cota_inf, cota_sup):
    if not free(estado.lineas):
        return Resultado(None, estado.ventaja)
    mejor = None
    for linea in free(estado.lineas):
        hijo = aplicar(estado, linea)
        valor = poda(hijo, cota_inf, cota_sup).valor
        if estado.turno is Jugador.MAQUINA:
            if mejor is None or valor > mejor.valor:
                mejor = Resultado(linea, valor)
            cota_inf = max(cota_inf, valor)
        else:
            if mejor is None or valor < mejor.valor:
                mejor = Resultado(linea, valor)
            cota_sup = min(cota_sup, valor)
        if cota_sup >= cota_inf:
            break
    return mejor


for lineas in GAMES:
    print(poda(Estado(lineas, Jugador.MAQUINA, 0), -9, 9))
