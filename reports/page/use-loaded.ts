import { useEffect, useState } from 'preact/hooks';

/** What `load` gives for the present key: undefined while it works, and an `Error` if it fails. */
export function useLoaded<Value>(key: number, load: () => Promise<Value>): Value | Error | undefined {
  const [loaded, setLoaded] = useState<{ key: number; result: Value | Error }>();
  useEffect(() => {
    let isWanted = true;
    load()
      .catch((cause) => new Error(String(cause)))
      .then((result) => isWanted && setLoaded({ key, result }));
    return () => {
      isWanted = false;
    };
  }, [key]);
  return loaded?.key === key ? loaded.result : undefined;
}
