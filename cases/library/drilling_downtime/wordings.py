"""What company men type into the daily report. `later` wordings never occur in the history."""

from __future__ import annotations

from typing import NamedTuple


class Phrases(NamedTuple):
    familiar: list[str]
    later: list[str]


def phrases(familiar: str, later: str = "") -> Phrases:
    return Phrases(familiar.split("|"), later.split("|") if later else [])


NAMES = {
    "top_drive": phrases("top drive|TD|TDS|topdrive"),
    "pump": phrases("#1 mud pump|#2 mud pump|MP1|MP2|pump 2"),
    "drawworks": phrases("drawworks|DW|dwks"),
    "generator": phrases("gen 1|gen 3|#2 generator|genset"),
    "roughneck": phrases("iron roughneck|IR|roughneck"),
    "catwalk": phrases("catwalk|hyd catwalk|pipe skate"),
}

FAULTS = {
    "top_drive": phrases(
        "washpipe leaking|blower motor burnt up|encoder failed|link tilt cylinder leaking|grabber dies worn out|lube pump seized|IBOP actuator cracked",
        "quill seal leaking|service loop chafed through|gearbox bearing failed",
    ),
    "pump": phrases(
        "crosshead bearing failed|drive belts broke|pony rod cracked|traction motor shorted|lube oil pump seized",
        "bull gear teeth sheared|pinion bearing seized",
    ),
    "drawworks": phrases(
        "brake caliper leaking|drive chain broke|encoder failed|VFD card burnt up|brake pads worn out",
        "coupling sheared|chopper resistor burnt up",
    ),
    "generator": phrases(
        "turbo failed|radiator leaking|water pump seized|voltage regulator burnt up|head gasket blown",
        "threw a rod|exciter shorted",
    ),
    "roughneck": phrases(
        "spinner motor failed|hyd hose blown|torque cylinder leaking|dies worn out",
        "slew ring cracked|clamp pin sheared",
    ),
    "catwalk": phrases(
        "skate cable broke|hyd hose blown|kicker arm cracked|HPU motor burnt up",
        "indexer bent|lift cylinder leaking",
    ),
}

# Rig equipment stopped, but something that the contractor does not answer for stopped it.
OUTSIDE_CAUSES = {
    "top_drive": phrases(
        "highline voltage sag tripped the drive|bolts sheared from jarring on stuck pipe|casing crew's CRT damaged the saver sub|VFD card burnt up by lightning strike|torque sub from directional co failed",
        "drive card failed after surge on co-op line|bails bent when wireline truck pulled into them|cracked after co man ordered torque past rating",
    ),
    "pump": phrases(
        "washout in rental DP, pumps ok|MWD pulser plugged, pumps ok|suction packed with cement left by cementers|bit nozzles plugged, nothing wrong w/ pump",
        "pressure loss was downhole, motor stator chunked|starved by water hauler running us dry",
    ),
    "drawworks": phrases(
        "highline outage dropped the drive|brake damaged from jarring on stuck pipe|EDR vendor's sensor failed and locked out autodriller",
        "utility brownout tripped the VFD|data vendor's software push froze the controls",
    ),
    "generator": phrases(
        "water in diesel from our fuel vendor|field gas supply dropped off|breaker blown by lightning strike",
        "injectors failed on bad load of fuel|lease gas wet, slugged the engine",
    ),
    "roughneck": phrases(
        "hit by casing crew's forklift, arm cracked|jaws broke on out of spec rental DP",
        "hose torn off by wireline sheave",
    ),
    "catwalk": phrases(
        "vac truck backed into it, frame cracked|location washed out under it, pad needs rock",
        "ramp bent by third party loader",
    ),
}

FLUID_END = phrases(
    "{name} swab washed out, change swab|Change liner and swab on {name}|{name} down, valve and seat cut out|Washed seat on {name}, pull and replace|C/O 2 swabs {name}, liner scored|{name} fluid end leaking, go thru valves",
    "{name} piston and liner gone|Rebuild fluid end {name}, all 3 seats cut",
)
FLUID_END_FOUND = phrases(
    "swab washed out|valve and seat cut out|liner scored|2 seats washed", "piston and liner gone"
)
FAILURE = phrases(
    "{name} down, {cause}|Shut down for {name} - {cause}|Rig repair: {name}, {cause}|{name}: {cause}. Pull off btm|Work on {name} ({cause})",
    "Lost {name}, {cause}|{name} out of service, {cause}",
)
# What was first seen, and below, what was done about it. Both hint at whose fault it was.
SYMPTOMS = {
    "wear": phrases(
        "{name} making noise, shut down to check|{name} running hot, T/S same|Vibration in {name}, LOTO and investigate",
        "{name} noisy and getting worse, look into same",
    ),
    "sudden": phrases(
        "{name} quit, LOTO and investigate|{name} alarm, shut down to check|{name} tripped out, T/S same",
        "{name} quit with no warning, look into same",
    ),
    None: phrases(
        "{name} down, troubleshoot|Troubleshoot {name}|Trouble w/ {name}, T/S same",
        "{name} acting up, look into same",
    ),
}
DIAGNOSIS = phrases(
    "Found {cause}|Traced to: {cause}|Mechanic reports {cause}", "Turned out {cause}"
)
NO_DETAIL = phrases(
    "Rig down, see tour sheet|Down time - details to follow|Shut down, ref toolpusher|NPT, cause TBD|Repairs",
    "Not drilling, will advise",
)
WORK = {
    "parts": phrases(
        "W/O parts from yard|W/O mechanic|Install new parts, button up",
        "Still down, parts en route",
    ),
    "checks": phrases(
        "W/O electrician|Reset and function test|Check wiring and lines", "Reset, try again"
    ),
    None: phrases("Cont. repairs|Cont. work on same|Remove LOTO, finish repairs", "Still on it"),
}
CREW = phrases(
    "Rig crew short handed, W/O relief|No driller on tour, W/O Brannock relief|Driller ran blocks into crown saver, reset and inspect|Rig crew dropped slips in hole, retrieve",
    "Brannock crew no-show at tour change",
)
CREW_WORK = phrases("Cont. same|Cont. as above|Standing by")
SERVICE = phrases(
    "TOOH for MWD failure|Mud motor failed, POOH|W/O cement pump truck|Wireline unit generator down|Casing crew power tongs broke, repair same|Lost returns, pump LCM pill|W/O orders from town|Solids control centrifuge pump down|RSS not steering, POOH to change",
    "Cementers' pump blew a seal, repair|Logging tool failed, rerun|Mud plant truck late, W/O same",
)
SERVICE_WORK = phrases("Cont. same|W/O replacement from vendor|Cont. as above|Standing by")
HOLE_TROUBLE = phrases(
    "Work stuck pipe|Pack off, work pipe|Stuck on connection, jar down|Hole packed off, no rotation|Pipe stuck, spot pill and soak",
    "String stuck off btm, jar same|Packed off making hole, work free",
)
HOLE_WORK = phrases("Cont. same|Cont. jarring|W/O fishing hand|Cont. as above")
OTHER_WORK = {"crew": CREW_WORK, "routine": CREW_WORK, "hole": HOLE_WORK, "service": SERVICE_WORK}
WEATHER = phrases(
    "WOW - high winds, top drive parked|Lightning within 10 mi, floor cleared|Roads iced, W/O weather|Winds 50+, cannot run catwalk",
    "Dust storm, no visibility|Hail and high wind, crews inside",
)
STOP_WORK = phrases(
    "Stop work called by floorhand, review lift plan|Safety stand-down w/ both crews|SWA - dropped object near top drive, inspect derrick|Stop work, redo JSA for the repair",
    "Motorman used stop work, isolation not verified",
)
ROUTINE = phrases(
    "Rig service, grease top drive and crown|Slip and cut drill line|Scheduled BOP test|Scheduled PM on drawworks, change worn pads",
    "Scheduled derrick inspection",
)
# Brannock asked for time to service a machine. It matters who then put it off.
SERVICE_REFUSED = phrases(
    "Toolpusher wants {name} serviced, co man says after this section|{name} service due, held off per Dutch|Discuss {name} PM w/ Brannock, told them not now|Brannock req. time for {name} service. Drill ahead per town",
    "No window given for {name} service, behind on days|Turned down toolpusher on {name} PM",
)
SERVICE_POSTPONED = phrases(
    "Offered time for {name} service, toolpusher passed|{name} service due, held off per Brannock|Discuss {name} PM w/ Brannock, their kit not here yet",
    "Toolpusher turned down window for {name} service",
)
CONCURRENT = phrases(
    "WOC. Meanwhile repair {name}, {cause}|While W/O wireline, work on {name} ({cause})|{name} {cause}, repaired offline during logging",
    "Waiting on casing delivery, used time to fix {name}, {cause}",
)
TRIP_BACK = phrases(
    "TIH back to btm|Trip back in from shoe|RIH to bottom, shallow test MWD ok|Run back in hole",
    "TIH f/ shoe to last depth",
)
CONDITION_HOLE = phrases(
    "Wash and ream back to btm|Circ and condition hole|Circ btms up, stage pumps up|Ream tight spots to TD",
    "Circulate out gas, ream last 3 stands",
)
ASIDES = phrases(
    "Notified Dutch|Toolpusher on floor|No spills|Hole taking proper fill|Monitor well on trip tank|PJSM held|Well static|Called in to town"
)
