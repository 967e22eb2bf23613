import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Draw } from "../../report/chart.tsx";

/** Draws a chart at the width that it has, so that its text keeps its size. */
export function LiveChart({ draw }: { draw: Draw }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = box.current!;
    setWidth(element.clientWidth);
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const chart = draw(document, width);
    // Plot labels its layers "area" and "dot", which is noise for a screen reader.
    for (const layer of chart.querySelectorAll("g[aria-label]")) layer.removeAttribute("aria-label");
    box.current!.replaceChildren(chart);
  }, [draw, width]);
  return <div ref={box} class="chart" />;
}
