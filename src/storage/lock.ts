export interface HeldLock {
  release(): Promise<void>;
}

/** A right, such as to edit a case, that one tab has at a time. With `steal`, the tab that had it hears `lost`. */
export function takeLock(name: string, steal: boolean, lost: () => void): Promise<HeldLock | undefined> {
  return new Promise((resolve) => {
    const holding = navigator.locks
      .request(`trocar ${name}`, steal ? { steal } : { ifAvailable: true }, (lock) => {
        if (!lock) return resolve(undefined);
        return new Promise<void>((letGo) => {
          const release = async (): Promise<void> => {
            letGo();
            await holding;
          };
          resolve({ release });
        });
      })
      .catch(lost);
  });
}
