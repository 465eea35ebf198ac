"""Whether embeds can play. The browser knows, and asking it contacts nobody."""

import streamlit as st

_SCRIPT = """
export default function ({ data, setStateValue }) {
    const report = () => navigator.onLine !== data.online && setStateValue("online", navigator.onLine);
    const events = ["online", "offline"];
    events.forEach(name => window.addEventListener(name, report));
    report();
    return () => events.forEach(name => window.removeEventListener(name, report));
}
"""


def online() -> bool:
    believed = st.session_state.get("network", {}).get("online") is not False
    probe = st.components.v2.component("network", js=_SCRIPT)
    probe(key="network", data={"online": believed}, on_online_change=lambda: None)
    # A browser can be wrong, as behind some VPNs.
    return believed or st.toggle(
        "I am online", help="You seem offline, so only music on this computer is offered."
    )
