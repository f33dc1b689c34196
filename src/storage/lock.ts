export interface CaseLock {
  release(): Promise<void>;
}

/** The right to edit a case, which one tab has at a time. With `steal`, the tab that had it hears `lost`. */
export function lockCase(id: string, steal: boolean, lost: () => void): Promise<CaseLock | undefined> {
  return new Promise((resolve) => {
    const holding = navigator.locks
      .request(`trocar case ${id}`, steal ? { steal } : { ifAvailable: true }, (lock) => {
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
