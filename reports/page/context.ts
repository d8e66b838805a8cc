import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Overview } from '../overview/overview.ts';
import type { Address } from './address.ts';

export interface ReportState extends Overview, Address {
  /** The row of the cell that is shown close up. */
  readonly selected: number;
  select(row: number): void;
  /** Selects a cell and goes to it. */
  open(row: number): void;
}

export const ReportContext = createContext<ReportState | null>(null);

export function useReport(): ReportState {
  return useContext(ReportContext) as ReportState;
}
