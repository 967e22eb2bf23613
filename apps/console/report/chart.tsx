import { type ComponentType, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";

export type Draw = (document: Document, width: number) => Element;

export interface ChartProps {
  draw: Draw;
  /** Whether the chart takes half a row. Needed where the page cannot be measured. */
  half?: boolean;
}

/** The component that renders charts: once for a static file, and on every resize in the console. */
export const ChartHost = createContext<ComponentType<ChartProps>>(() => null);

export function Chart(props: ChartProps): JSX.Element {
  const Host = useContext(ChartHost);
  return <Host {...props} />;
}
