export default function ({ data, setStateValue, setTriggerValue }) {
    const root = document.documentElement;
    Object.assign(root, { lang: data.language, dir: data.direction });
    if (root.dataset.turn != data.turn) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
    Object.assign(root.dataset, { page: data.page, turn: data.turn, mirrored: /^(ar|fa|he|ur|ps|ckb)\b/.test(navigator.language) });
    if (data.code !== null) {
        const ending = data.code ? "" : "; Max-Age=0", secure = location.protocol === "https:" ? "; Secure" : "";
        document.cookie = `${data.cookie}=${encodeURIComponent(data.code)}; Path=/; SameSite=Strict${secure}${ending}`;
    }
    const report = () => navigator.onLine !== data.online && setStateValue("online", navigator.onLine);
    const events = ["online", "offline"];
    events.forEach(name => window.addEventListener(name, report));
    report();
    // A kiosk's visitor who starts a track is not idle.
    const played = ({ target }) => data.page === "kiosk" && !target.autoplay && setTriggerValue("played", true);
    document.addEventListener("play", played, true);
    return () => {
        events.forEach(name => window.removeEventListener(name, report));
        document.removeEventListener("play", played, true);
    };
}
