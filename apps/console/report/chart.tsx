import { type ComponentType, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";

export type Draw = (document: Document, width: number) => Element;

export interface ChartProps {
  draw: Draw;
  /** Whether it shares its row with another, for a host that cannot measure the page. */
  half?: boolean;
}

/** What puts a chart on the page: a file draws it once, and the console again at each width. */
export const ChartHost = createContext<ComponentType<ChartProps>>(() => null);

export function Chart(props: ChartProps): JSX.Element {
  const Host = useContext(ChartHost);
  return <Host {...props} />;
}
