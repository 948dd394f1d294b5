import java.awt.Color;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.swing.JFrame;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.ConverterUtils.DataSource;
import weka.gui.boundaryvisualizer.BoundaryPanel;
import weka.gui.boundaryvisualizer.KDDataGenerator;

/** Prints the seconds that Weka takes to fit and paint FILE with SCHEME at 600 x 600, warm. It needs a display. */
public class BoundaryTimer {
    public static void main(String[] args) throws Exception {
        Instances data = DataSource.read(args[0]);
        data.setClassIndex(2);
        paint(data, args[1], 100);
        System.out.println(paint(data, args[1], 600));
        System.exit(0);
    }

    static double paint(Instances data, String scheme, int size) throws Exception {
        String[] words = Utils.splitOptions(scheme);
        String name = words[0];
        words[0] = "";
        Classifier classifier = AbstractClassifier.forName(name, words);
        BoundaryPanel panel = new BoundaryPanel(size, size);
        JFrame frame = new JFrame();
        frame.add(panel);
        frame.pack();
        frame.setVisible(true);
        Semaphore finished = new Semaphore(0);
        panel.addActionListener(event -> finished.release());
        panel.setColors(new ArrayList<>(List.of(Color.RED, Color.GREEN, Color.BLUE)));
        panel.setDataGenerator(new KDDataGenerator());
        panel.setTrainingData(data);
        panel.setXAttribute(0);
        panel.setYAttribute(1);
        long start = System.nanoTime();
        classifier.buildClassifier(data);
        panel.setClassifier(classifier);
        panel.start();
        finished.acquire();
        return (System.nanoTime() - start) / 1e9;
    }
}
